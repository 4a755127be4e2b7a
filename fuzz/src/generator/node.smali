.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public toString()Ljava/lang/String;
    .locals 1
    iget v0, p0, LA;->f0:I
    add-int/lit8 v0, v0, 1
    iput v0, p0, LA;->f0:I
    const-string v0, "node"
    return-object v0
.end method
.method public copy()LA;
    .locals 1
    invoke-super {p0}, Ljava/lang/Object;->clone()Ljava/lang/Object;
    move-result-object v0
    check-cast v0, LA;
    return-object v0
.end method
