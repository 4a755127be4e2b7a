.class public Lapp/App;
.super Ljava/lang/Object;

.field static count:I
.field final name:Ljava/lang/String;

.method public constructor <init>(Ljava/lang/String;)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput-object p1, p0, Lapp/App;->name:Ljava/lang/String;
    return-void
.end method

.method name()Ljava/lang/String;
    .locals 0
    iget-object p0, p0, Lapp/App;->name:Ljava/lang/String;
    return-object p0
.end method

.method static native key()I
.end method

.method static same(Ljava/lang/Object;)Ljava/lang/Object;
    .locals 0
    return-object p0
.end method

.method static divide(II)I
    .locals 0
    div-int/2addr p0, p1
    return p0
.end method

# The sum of so many calls of divide(6, 2), which gets hot and is inlined.
.method static sum(I)I
    .locals 3
    const/4 v0, 0
    :loop
    if-lez p0, :done
    const/4 v1, 6
    const/4 v2, 2
    invoke-static {v1, v2}, Lapp/App;->divide(II)I
    move-result v1
    add-int/2addr v0, v1
    add-int/lit8 p0, p0, -1
    goto :loop
    :done
    return v0
.end method

# The key, or -1 if asking for it throws anything.
.method static guardedKey()I
    .locals 1
    :start
    invoke-static {}, Lapp/App;->key()I
    move-result v0
    :end
    return v0
    .catchall {:start .. :end} :failed
    :failed
    const/4 v0, -1
    return v0
.end method

.method static spin()V
    .locals 0
    :again
    nop
    goto :again
.end method
