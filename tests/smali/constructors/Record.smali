.class public LRecord;
.super Ljava/lang/Object;

.field first:I
.field second:I
.field self:LRecord;

.method public constructor <init>(I)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LRecord;->first:I
    return-void
.end method

.method public constructor <init>(S)V
    .locals 0
    invoke-direct {p0, p1}, LRecord;-><init>(I)V
    return-void
.end method

.method public constructor <init>(II)V
    .locals 0
    invoke-direct {p0, p1}, LRecord;-><init>(I)V
    mul-int/2addr p1, p2
    iput p1, p0, LRecord;->second:I
    return-void
.end method

.method public constructor <init>(B)V
    .locals 0
    invoke-direct {p0, p1}, LRecord;-><init>(I)V
    invoke-static {}, LCases;->count()V
    return-void
.end method

.method public constructor <init>(C)V
    .locals 1
    invoke-direct {p0, p1}, LRecord;-><init>(I)V
    iput-object p0, p0, LRecord;->self:LRecord;
    iget-object v0, p0, LRecord;->self:LRecord;
    invoke-virtual {v0}, LRecord;->nudge()V
    return-void
.end method

.method public constructor <init>(Z)V
    .locals 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    if-eqz p1, :done
    const/4 v0, 7
    iput v0, p0, LRecord;->first:I
    :done
    return-void
.end method

.method public constructor <init>(III)V
    .locals 1
    invoke-direct {p0, p1}, LRecord;-><init>(I)V
    if-gez p2, :valid
    new-instance v0, Ljava/lang/IllegalArgumentException;
    invoke-direct {v0}, Ljava/lang/IllegalArgumentException;-><init>()V
    throw v0
    :valid
    iget v0, p0, LRecord;->first:I
    iput v0, p0, LRecord;->second:I
    return-void
.end method

.method nudge()V
    .locals 1
    iget v0, p0, LRecord;->first:I
    add-int/lit8 v0, v0, 1
    iput v0, p0, LRecord;->first:I
    return-void
.end method
