# Objects whose fields are all final, at merges. `tests/programs/optimizer/SharedNames.java` runs such code.
# options: --inline constructors --disable split-branches
.class public LCases;
.super Ljava/lang/Object;

# The least and the greatest are one object on some paths only. As two virtual objects they would compare unequal.
# expect: allocations>=1
.method public static spread(II)I
    .locals 5
    new-instance v0, LValue;
    invoke-direct {v0, p0}, LValue;-><init>(I)V
    move-object v1, v0
    :loop
    mul-int/lit8 p0, p0, 37
    div-int/2addr p0, p1
    new-instance v2, LValue;
    invoke-direct {v2, p0}, LValue;-><init>(I)V
    iget v3, v0, LValue;->number:I
    if-ge p0, v3, :not_less
    move-object v0, v2
    :not_less
    iget v3, v1, LValue;->number:I
    if-le p0, v3, :not_greater
    move-object v1, v2
    :not_greater
    add-int/lit8 p1, p1, -1
    if-gtz p1, :loop
    if-eq v0, v1, :same
    iget p0, v0, LValue;->number:I
    :same
    return p0
.end method

# An immutable object stays virtual beside a reference of any class.
# expect: allocations<=0
.method public static besideAnything(Ljava/lang/Object;I)I
    .locals 1
    if-eqz p1, :join
    new-instance p0, LValue;
    invoke-direct {p0, p1}, LValue;-><init>(I)V
    :join
    instance-of v0, p0, LValue;
    if-eqz v0, :done
    check-cast p0, LValue;
    iget v0, p0, LValue;->number:I
    :done
    return v0
.end method
