# Its constructor publishes the finished object, and then throws if its argument is 1.
.class public LFlaky;
.super Ljava/lang/Object;

.field public final value:I
.field public plain:I

.method public constructor <init>(I)V
    .locals 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LFlaky;->value:I
    sput-object p0, LMain;->kept:Ljava/lang/Object;
    add-int/lit8 v0, p1, -1
    div-int v0, p1, v0
    return-void
.end method

# It lets go of nothing, but its call changes an object that an earlier attempt has published.
.method public constructor <init>()V
    .locals 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    const/4 v0, 3
    iput v0, p0, LFlaky;->plain:I
    invoke-static {}, LFlaky;->meddle()V
    return-void
.end method

.method static meddle()V
    .locals 2
    sget-object v0, LMain;->kept:Ljava/lang/Object;
    check-cast v0, LFlaky;
    const/4 v1, 4
    iput v1, v0, LFlaky;->plain:I
    return-void
.end method
