# options: --inline all
.class public LCell;
.super Ljava/lang/Object;
.implements Ljava/lang/Cloneable;

.field value:I

.method public constructor <init>(I)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LCell;->value:I
    return-void
.end method

# Not expanded here: with no profile, the object may be of any subclass.
# ir: call direct Ljava/lang/Object;->clone
.method public copy()LCell;
    .locals 1
    invoke-super {p0}, Ljava/lang/Object;->clone()Ljava/lang/Object;
    move-result-object v0
    check-cast v0, LCell;
    return-object v0
.end method
