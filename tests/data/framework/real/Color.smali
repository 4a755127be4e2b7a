# It replaces the built-in class, which needs no device.
.class public Landroid/graphics/Color;
.super Ljava/lang/Object;

.method public static red(I)I
    .registers 1
    return p0
.end method
