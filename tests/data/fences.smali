# One access of each kind that the memory model orders. tests/suite/fences.rs reads the code for them.
.class public LFences;
.super Ljava/lang/Object;

.field volatile flag:I
.field volatile wide:J
.field volatile link:Ljava/lang/Object;
.field plain:I
.field final frozen:I
.field static volatile global:I
.field static shared:Ljava/lang/Object;

.method constructor <init>(I)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LFences;->frozen:I
    return-void
.end method

.method plainAccesses()V
    .locals 1
    iget v0, p0, LFences;->plain:I
    add-int/lit8 v0, v0, 1
    iput v0, p0, LFences;->plain:I
    return-void
.end method

.method volatileLoad()I
    .locals 1
    iget v0, p0, LFences;->flag:I
    return v0
.end method

.method static volatileStaticLoad()I
    .locals 1
    sget v0, LFences;->global:I
    return v0
.end method

.method unusedVolatileLoads()V
    .locals 2
    iget-wide v0, p0, LFences;->wide:J
    iget-wide v0, p0, LFences;->wide:J
    return-void
.end method

.method volatileStores(ILjava/lang/Object;)V
    .locals 0
    iput p1, p0, LFences;->flag:I
    iput p1, p0, LFences;->plain:I
    iput p1, p0, LFences;->flag:I
    iput-object p2, p0, LFences;->link:Ljava/lang/Object;
    sput p1, LFences;->global:I
    return-void
.end method

.method static publishFrozen()V
    .locals 2
    new-instance v0, LFences;
    const/16 v1, 0x1234
    invoke-direct {v0, v1}, LFences;-><init>(I)V
    sput-object v0, LFences;->shared:Ljava/lang/Object;
    return-void
.end method

.method static publishArray(I)V
    .locals 0
    new-array p0, p0, [I
    sput-object p0, LFences;->shared:Ljava/lang/Object;
    return-void
.end method

.method locked()V
    .locals 0
    monitor-enter p0
    monitor-exit p0
    return-void
.end method

.method static atomicAdd(Ljava/util/concurrent/atomic/AtomicInteger;)I
    .locals 0
    invoke-virtual {p0}, Ljava/util/concurrent/atomic/AtomicInteger;->incrementAndGet()I
    move-result p0
    return p0
.end method
