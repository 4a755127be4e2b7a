# Branch splitting beyond a single test of a phi.
.class public LCases;
.super Ljava/lang/Object;

.field static a:I

# A flag is negated twice before its test.
# expect: branches<=1
.method public static negatedTwice(II)I
    .locals 1
    const/4 v0, 0
    if-ge p0, p1, :merge
    const/4 v0, 1
    :merge
    if-eqz v0, :one
    const/4 v0, 0
    goto :second
    :one
    const/4 v0, 1
    :second
    if-eqz v0, :other
    const/4 v0, 0
    goto :third
    :other
    const/4 v0, 1
    :third
    if-eqz v0, :no
    return p0
    :no
    return p1
.end method

# A flag is negated so often that each split only shows the next.
# expect: branches<=1
.method public static negatedOften(II)I
    .locals 1
    const/4 v0, 0
    if-ge p0, p1, :merge
    const/4 v0, 1
    :merge
    if-eqz v0, :one_1
    const/4 v0, 0
    goto :next_1
    :one_1
    const/4 v0, 1
    :next_1
    if-eqz v0, :one_2
    const/4 v0, 0
    goto :next_2
    :one_2
    const/4 v0, 1
    :next_2
    if-eqz v0, :one_3
    const/4 v0, 0
    goto :next_3
    :one_3
    const/4 v0, 1
    :next_3
    if-eqz v0, :one_4
    const/4 v0, 0
    goto :next_4
    :one_4
    const/4 v0, 1
    :next_4
    if-eqz v0, :one_5
    const/4 v0, 0
    goto :next_5
    :one_5
    const/4 v0, 1
    :next_5
    if-eqz v0, :one_6
    const/4 v0, 0
    goto :next_6
    :one_6
    const/4 v0, 1
    :next_6
    if-eqz v0, :no
    return p0
    :no
    return p1
.end method

# A switch on a phi of constants.
# expect: branches<=1
.method public static switchOnPhi(II)I
    .locals 1
    const/4 v0, 0
    if-ge p0, p1, :merge
    const/4 v0, 1
    :merge
    packed-switch v0, :table
    const/4 v0, -1
    return v0
    :zero
    return p1
    :one
    return p0
    :table
    .packed-switch 0
    :zero
    :one
    .end packed-switch
.end method

# A phi of longs is compared.
# expect: branches<=1
.method public static longConstants(II)I
    .locals 4
    const-wide/16 v0, 5
    if-ge p0, p1, :merge
    const-wide/16 v0, 9
    :merge
    const-wide/16 v2, 7
    cmp-long v0, v0, v2
    if-ltz v0, :no
    return p0
    :no
    return p1
.end method

# A store between the merge and the test is copied, and happens once.
# expect: branches<=1
.method public static storeBeforeTest(II)I
    .locals 2
    sput p0, LCases;->a:I
    invoke-static {}, LCases;->bump()V
    const/4 v0, 0
    if-ge p0, p1, :merge
    const/4 v0, 1
    :merge
    sget v1, LCases;->a:I
    add-int/lit8 v1, v1, 1
    sput v1, LCases;->a:I
    if-eqz v0, :no
    neg-int v1, v1
    :no
    return v1
.end method

# A flag that is set in a loop, and tested after it.
# expect: branches<=2
.method public static foundInLoop(II)I
    .locals 2
    const/4 v1, 0
    :loop
    if-ge v1, p1, :missing
    if-eq v1, p0, :found
    add-int/lit8 v1, v1, 1
    goto :loop
    :found
    const/4 v0, 1
    goto :test
    :missing
    const/4 v0, 0
    :test
    if-eqz v0, :failed
    return v1
    :failed
    const/4 v0, -1
    return v0
.end method

# Not here: the flag that is tested is the last iteration's.
# expect: branches>=2
.method public static flagOfLastIteration(II)I
    .locals 3
    const/4 v0, 0
    const/4 v2, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    if-eqz v2, :first
    add-int/2addr v0, p0
    :first
    const/4 v2, 1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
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
