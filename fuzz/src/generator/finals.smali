.class public final LInjector;
.super Ljava/lang/Object;
.field public static target:LV;
.method static constructor <clinit>()V
    .locals 2
    new-instance v0, LV;
    const/4 v1, 0
    invoke-direct {v0, v1, v1}, LV;-><init>(ILV;)V
    sput-object v0, LInjector;->target:LV;
    return-void
.end method
.method public static setNumber(ILV;I)V
    .locals 2
    if-eqz p0, :done
    if-eqz p1, :done
    const-class v0, LV;
    const-string v1, "number"
    invoke-virtual {v0, v1}, Ljava/lang/Class;->getDeclaredField(Ljava/lang/String;)Ljava/lang/reflect/Field;
    move-result-object v0
    const/4 v1, 1
    invoke-virtual {v0, v1}, Ljava/lang/reflect/Field;->setAccessible(Z)V
    invoke-virtual {v0, p1, p2}, Ljava/lang/reflect/Field;->setInt(Ljava/lang/Object;I)V
    :done
    return-void
.end method

.class public LHooked;
.super Ljava/lang/Object;
.method constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method constructor <init>(I)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    invoke-virtual {p0}, LHooked;->hook()V
    return-void
.end method
.method hook()V
    .locals 0
    return-void
.end method

.class final LMaker;
.super Ljava/lang/Thread;
.field argument:I
.method constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Thread;-><init>()V
    return-void
.end method
.method public run()V
    .locals 2
    iget v1, p0, LMaker;->argument:I
    new-instance v0, LEarly;
    invoke-direct {v0, v1}, LEarly;-><init>(I)V
    return-void
.end method

# Between `begin` and `finish`, a `Maker` may be waiting in the middle of the constructor.
.class public final LEarly;
.super LHooked;
.field public final value:I
.field static volatile maker:LMaker;
.field static volatile shown:LEarly;
.method public static begin(II)LEarly;
    .locals 1
    if-nez p0, :elsewhere
    new-instance v0, LEarly;
    invoke-direct {v0, p1}, LEarly;-><init>(I)V
    return-object v0
    :elsewhere
    new-instance v0, LMaker;
    invoke-direct {v0}, LMaker;-><init>()V
    iput p1, v0, LMaker;->argument:I
    sput-object v0, LEarly;->maker:LMaker;
    invoke-virtual {v0}, Ljava/lang/Thread;->start()V
    :wait
    invoke-static {}, Ljava/lang/Thread;->yield()V
    sget-object v0, LEarly;->shown:LEarly;
    if-eqz v0, :wait
    return-object v0
.end method
.method static show(LEarly;)V
    .locals 1
    sget-object v0, LEarly;->maker:LMaker;
    if-eqz v0, :done
    sput-object p0, LEarly;->shown:LEarly;
    :wait
    invoke-static {}, Ljava/lang/Thread;->yield()V
    sget-object v0, LEarly;->shown:LEarly;
    if-nez v0, :wait
    :done
    return-void
.end method
.method public static finish()V
    .locals 2
    sget-object v0, LEarly;->maker:LMaker;
    if-eqz v0, :done
    const/4 v1, 0
    sput-object v1, LEarly;->maker:LMaker;
    sput-object v1, LEarly;->shown:LEarly;
    invoke-virtual {v0}, Ljava/lang/Thread;->join()V
    :done
    return-void
.end method
.method hook()V
    .locals 0
    invoke-static {p0}, LEarly;->show(LEarly;)V
    return-void
.end method
.method private showPrivately()V
    .locals 0
    invoke-static {p0}, LEarly;->show(LEarly;)V
    return-void
.end method
.method private constructor <init>()V
    .locals 0
    invoke-direct {p0}, LHooked;-><init>()V
    invoke-static {p0}, LEarly;->show(LEarly;)V
    return-void
.end method
