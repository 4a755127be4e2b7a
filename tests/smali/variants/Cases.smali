# Merges that are copied for objects that do not fit together. `tests/programs/optimizer/Variants.java` runs such code.
# options: --inline constructors --disable split-branches
.class public LCases;
.super Ljava/lang/Object;

.field public static kept:Ljava/lang/Object;

# The loop has one variant for each class, and neither tests the class.
# expect: allocations<=0
# ir-not: instance-of
.method public static twoClasses(I)I
    .locals 2
    new-instance v0, LCell;
    invoke-direct {v0}, LCell;-><init>()V
    :loop
    instance-of v1, v0, LCell;
    if-eqz v1, :other
    check-cast v0, LCell;
    iget v1, v0, LCell;->number:I
    new-instance v0, LOther;
    invoke-direct {v0}, LOther;-><init>()V
    iput p0, v0, LOther;->count:I
    goto :next
    :other
    check-cast v0, LOther;
    iget v1, v0, LOther;->count:I
    new-instance v0, LCell;
    invoke-direct {v0}, LCell;-><init>()V
    iput v1, v0, LCell;->number:I
    :next
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    return v1
.end method

# A mutable object has no twin. Each variant knows whether the store shows under the other name.
# expect: allocations<=0 loads<=0 stores<=0
# ir: equal v0, 0
# ir: return 5
# ir: return 0
.method public static twoNames(I)I
    .locals 2
    new-instance v0, LCell;
    invoke-direct {v0}, LCell;-><init>()V
    move-object v1, v0
    if-eqz p0, :join
    new-instance v1, LCell;
    invoke-direct {v1}, LCell;-><init>()V
    :join
    const/4 p0, 5
    iput p0, v1, LCell;->number:I
    iget p0, v0, LCell;->number:I
    return p0
.end method

# The array is allocated where it escapes, and only there.
# expect: allocations<=1 loads<=1
.method public static arrayOnOneArm(I)I
    .locals 2
    filled-new-array {p0, p0}, [I
    move-result-object v0
    if-nez p0, :join
    sput-object v0, LCases;->kept:Ljava/lang/Object;
    :join
    const/4 v1, 1
    aget v1, v0, v1
    return v1
.end method

# Both objects escape after the merge, so a copy would gain nothing.
# expect: allocations>=2 static_stores<=1
.method public static escapingAnyway(I)V
    .locals 1
    if-eqz p0, :other
    new-instance v0, LCell;
    invoke-direct {v0}, LCell;-><init>()V
    goto :join
    :other
    new-instance v0, LOther;
    invoke-direct {v0}, LOther;-><init>()V
    :join
    sput-object v0, LCases;->kept:Ljava/lang/Object;
    return-void
.end method

# A list has no end of sketches. Its loop stays one.
# expect: branches<=1
.method public static list(I)Ljava/lang/Object;
    .locals 1
    const/4 v0, 0
    :loop
    filled-new-array {v0}, [Ljava/lang/Object;
    move-result-object v0
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    return-object v0
.end method
