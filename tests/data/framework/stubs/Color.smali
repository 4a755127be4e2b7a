.class public Landroid/graphics/Color;
.super Ljava/lang/Object;

.method public static red(I)I
    .registers 2
    new-instance v0, Ljava/lang/RuntimeException;
    const-string v1, "Stub!"
    invoke-direct {v0, v1}, Ljava/lang/RuntimeException;-><init>(Ljava/lang/String;)V
    throw v0
.end method
