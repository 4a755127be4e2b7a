# Each final field is written where another frame can see it change.
.class public LLoose;
.super Ljava/lang/Object;

.field public final inMethod:I
.field public final onOther:I
.field public final onEither:I
.field public final inLoop:I

.method public constructor <init>(LLoose;I)V
    .locals 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    move-object v0, p0
    if-eqz p1, :chosen
    iput p2, p1, LLoose;->onOther:I
    move-object v0, p1
    :chosen
    iput p2, v0, LLoose;->onEither:I
    :again
    iput p2, p0, LLoose;->inLoop:I
    sput-object p0, LMain;->kept:Ljava/lang/Object;
    add-int/lit8 p2, p2, -1
    if-gtz p2, :again
    return-void
.end method

.method public change()V
    .locals 2
    const/4 v1, 5
    iput v1, p0, LLoose;->inMethod:I
    new-instance v0, LLoose;
    invoke-direct {v0, p0, v1}, LLoose;-><init>(LLoose;I)V
    return-void
.end method
