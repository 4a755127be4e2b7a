# The DEX reader's tests patch `odd.dex`, which smali assembled from this.
.class LOdd;
.super Ljava/lang/Object;

.annotation runtime LOdd;
    value = 0x55
.end annotation

.field static a:I = 1
.field static b:I = 2

.method static f()V
    .locals 0
    return-void
    .array-data 2
        0s 0s 0s
    .end array-data
.end method

.method static native g()V
.end method
