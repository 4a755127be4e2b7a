# schedule: compile,validate
# Splitting makes a phi of a null test. Its guard leaves both loops and forgets its type; the load leaves the inner one.
.class public LMain;
.super Ljava/lang/Object;

.field static kept:LMain;
.field next:LMain;
.field value:I

.method public static run0(II)J
    .locals 6
    const/4 v4, 0
    sget-object v0, LMain;->kept:LMain;
    if-nez v0, :known
    new-instance v0, LMain;
    invoke-direct {v0}, Ljava/lang/Object;-><init>()V
    sput-object v0, LMain;->kept:LMain;
    iput-object v0, v0, LMain;->next:LMain;
    :known
    if-ltz p1, :other
    iget-object v1, v0, LMain;->next:LMain;
    goto :merge
    :other
    move-object v1, v0
    :merge
    if-nez v1, :present
    add-int/lit8 v4, v4, 3
    goto :tested
    :present
    iput p1, v0, LMain;->value:I
    :tested
    const/16 v2, 20
    :outer
    iget-object v5, v1, LMain;->next:LMain;
    iput v4, v0, LMain;->value:I
    const/16 v3, 20
    :inner
    iget v5, v1, LMain;->value:I
    mul-int/2addr v4, v5
    add-int/2addr v4, v3
    add-int/lit8 v3, v3, -1
    if-gtz v3, :inner
    add-int/lit8 v2, v2, -1
    if-gtz v2, :outer
    int-to-long v0, v4
    return-wide v0
.end method
