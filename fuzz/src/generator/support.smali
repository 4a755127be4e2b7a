.class public interface abstract LI;
.super Ljava/lang/Object;
.method public abstract get(II)I
.end method
.method public twice(II)I
    .locals 0
    invoke-interface {p0, p1, p2}, LI;->get(II)I
    move-result p2
    add-int/2addr p2, p2
    return p2
.end method

.class public final LD;
.super Ljava/lang/Object;
.implements LI;
.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public get(II)I
    .locals 0
    not-int p2, p2
    return p2
.end method
.method public static late()LA;
    .locals 1
    new-instance v0, LC;
    invoke-direct {v0}, LC;-><init>()V
    return-object v0
.end method
.method public static renew(ILA;)LA;
    .locals 0
    and-int/lit8 p0, p0, 0x24
    if-eqz p0, :same
    invoke-static {}, LD;->late()LA;
    move-result-object p1
    :same
    return-object p1
.end method
.method public static divide(II)I
    .locals 0
    div-int/2addr p0, p1
    return p0
.end method
.method public static bump(LA;II)I
    .locals 1
    iget v0, p0, LA;->f0:I
    iput p2, p0, LA;->f0:I
    return v0
.end method
.method public static descend(LA;I)I
    .locals 1
    if-lez p1, :bottom
    new-instance v0, LA;
    invoke-direct {v0, p1, p0}, LA;-><init>(ILA;)V
    add-int/lit8 p1, p1, -1
    invoke-static {v0, p1}, LD;->descend(LA;I)I
    move-result p1
    :bottom
    iget v0, p0, LA;->f0:I
    add-int/2addr v0, p1
    return v0
.end method

