.class public Landroid/view/View;
.super Ljava/lang/Object;

.method public static generateViewId()I
    .registers 2
    new-instance v0, Ljava/lang/RuntimeException;
    const-string v1, "Stub!"
    invoke-direct {v0, v1}, Ljava/lang/RuntimeException;-><init>(Ljava/lang/String;)V
    throw v0
.end method
