.class public final LValue;
.super Ljava/lang/Object;

.field public final number:I

.method public constructor <init>(I)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LValue;->number:I
    return-void
.end method
