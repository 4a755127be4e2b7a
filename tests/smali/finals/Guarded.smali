# Its constructors keep the object to themselves until the last write, through `this(...)`, a helper and a loop.
.class public LGuarded;
.super Ljava/lang/Object;

.field public final value:I

.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    invoke-direct {p0}, LGuarded;->peek()I
    return-void
.end method

.method public constructor <init>(I)V
    .locals 1
    invoke-direct {p0}, LGuarded;-><init>()V
    move-object v0, p0
    :again
    iput p1, v0, LGuarded;->value:I
    add-int/lit8 p1, p1, -1
    if-gtz p1, :again
    sput-object p0, LMain;->kept:Ljava/lang/Object;
    return-void
.end method

.method private peek()I
    .locals 1
    iget v0, p0, LGuarded;->value:I
    return v0
.end method
