.class public Landroid/view/View;
.super Ljava/lang/Object;

.method public static generateViewId()I
    .registers 1
    const/4 v0, 0x1
    return v0
.end method
