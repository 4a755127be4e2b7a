.class public LV;
.super Ljava/lang/Object;
.field public static final NONE:LV;
.field public static first:LV;
.field public static second:LV;
.field public final number:I
.field public final inner:LV;
.method static constructor <clinit>()V
    .locals 2
    new-instance v0, LV;
    const/4 v1, 0
    invoke-direct {v0, v1, v1}, LV;-><init>(ILV;)V
    sput-object v0, LV;->NONE:LV;
    return-void
.end method
.method public constructor <init>(ILV;)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LV;->number:I
    iput-object p2, p0, LV;->inner:LV;
    return-void
.end method

.class public final LW;
.super LV;
.field public final extra:I
.method public constructor <init>(ILV;)V
    .locals 0
    invoke-direct {p0, p1, p2}, LV;-><init>(ILV;)V
    not-int p1, p1
    iput p1, p0, LW;->extra:I
    return-void
.end method

