# The reader is compiled while its constant object is between two attempts to construct it.
.class public LWatch;
.super Ljava/lang/Object;

.field static final SEEN:LFlaky;

.method static constructor <clinit>()V
    .locals 1
    sget-object v0, LMain;->kept:Ljava/lang/Object;
    check-cast v0, LFlaky;
    sput-object v0, LWatch;->SEEN:LFlaky;
    return-void
.end method

.method static read()I
    .locals 1
    sget-object v0, LWatch;->SEEN:LFlaky;
    iget v0, v0, LFlaky;->value:I
    return v0
.end method
