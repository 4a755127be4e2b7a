.class public final LCell;
.super Ljava/lang/Object;

.field public number:I

.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
