# Constant folding, value numbering, and tests whose outcome is known.
.class public LCases;
.super Ljava/lang/Object;

.field static a:I
.field static kept:Ljava/lang/Object;

# Constants combine, and what is left is one addition.
# ir: add *, 5
# ir-not: add
.method public static chainOfConstants(I)I
    .locals 1
    add-int/lit8 v0, p0, 7
    add-int/lit8 v0, v0, -2
    mul-int/lit8 v0, v0, 1
    return v0
.end method

# A product is the same with its operands swapped, so the difference is zero.
# ir-not: mul
# ir: return 0
.method public static equalProducts(II)I
    .locals 2
    mul-int v0, p0, p1
    mul-int v1, p1, p0
    sub-int/2addr v0, v1
    return v0
.end method

# A number that is not negative is divided by a shift.
# ir-not: div
# ir: shr *, 2
.method public static maskedQuotient(I)I
    .locals 1
    and-int/lit16 v0, p0, 255
    div-int/lit8 v0, v0, 4
    return v0
.end method

# Not here: a shift would round a negative number the wrong way.
# ir: div *, 4
.method public static signedQuotient(I)I
    .locals 1
    div-int/lit8 v0, p0, 4
    return v0
.end method

# What is below 5 is below 10.
# expect: branches<=1
.method public static impliedTest(I)I
    .locals 1
    const/4 v0, 5
    if-ge p0, v0, :large
    const/16 v0, 10
    if-ge p0, v0, :never
    return p0
    :never
    const/4 v0, -1
    :large
    return v0
.end method

# Not here: one more than the greatest int is less than it.
# expect: branches>=1
.method public static successorMayWrap(I)I
    .locals 1
    add-int/lit8 v0, p0, 1
    if-le v0, p0, :wrapped
    return v0
    :wrapped
    const/4 v0, -1
    return v0
.end method

# Not here: 0 / 0 is NaN, which differs from itself.
# expect: branches>=1
.method public static floatEqualsItself(II)I
    .locals 2
    int-to-float v0, p0
    int-to-float v1, p1
    div-float/2addr v0, v1
    cmpl-float v0, v0, v0
    if-nez v0, :unordered
    return p1
    :unordered
    const/4 v0, -5
    return v0
.end method

# One null check serves both loads.
# ir: guard-not null
# ir-not: guard
.method public static checkedOnce(LPoint;)I
    .locals 2
    iget v0, p0, LPoint;->x:I
    iget v1, p0, LPoint;->y:I
    add-int/2addr v0, v1
    return v0
.end method

# A cast after a successful instance-of needs no check.
# ir: instance-of
# ir-not: can-cast
.method public static castAfterTest(LPoint;)I
    .locals 2
    sput-object p0, LCases;->kept:Ljava/lang/Object;
    invoke-static {}, LCases;->bump()V
    sget-object v0, LCases;->kept:Ljava/lang/Object;
    instance-of v1, v0, LPoint;
    if-eqz v1, :other
    check-cast v0, LPoint;
    iget v1, v0, LPoint;->y:I
    :other
    return v1
.end method

# Not here: the quotient is unused, but the division may throw.
# ir: guard-not
# ir-not: = div
.method public static unusedQuotient(II)I
    .locals 1
    :try
    div-int v0, p0, p1
    :end
    .catchall {:try .. :end} :failed
    return p1
    :failed
    const/4 v0, -1
    return v0
.end method

# Adds 100 to a.
.method static bump()V
    .locals 1
    sget v0, LCases;->a:I
    add-int/lit8 v0, v0, 100
    sput v0, LCases;->a:I
    return-void
.end method

# The two shifts make up a whole turn.
# ir: rotate-left
# ir-not: shr
.method public static rotation(II)I
    .locals 1
    shl-int v0, p0, p1
    rsub-int/lit8 p1, p1, 32
    ushr-int/2addr p0, p1
    or-int/2addr v0, p0
    return v0
.end method

# Not here: for a long that is half a turn.
# ir-not: rotate
.method public static halfTurn(JI)J
    .locals 2
    shl-long v0, p0, p2
    rsub-int/lit8 p2, p2, 32
    ushr-long/2addr p0, p2
    or-long/2addr v0, p0
    return-wide v0
.end method
