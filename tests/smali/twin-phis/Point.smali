.class public LPoint;
.super Ljava/lang/Object;

.field public x:I
.field public y:I

.method public constructor <init>(II)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LPoint;->x:I
    iput p2, p0, LPoint;->y:I
    return-void
.end method
