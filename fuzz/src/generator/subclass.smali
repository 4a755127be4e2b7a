.field public extra:I
.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, LA;-><init>()V
    return-void
.end method
.method public constructor <init>(ILA;)V
    .locals 0
    invoke-direct {p0, p1, p2}, LA;-><init>(ILA;)V
    return-void
.end method
