.class public LSquare;
.super LShape;

.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, LShape;-><init>()V
    return-void
.end method

.method public area()I
    .locals 1
    const/4 v0, 4
    return v0
.end method
