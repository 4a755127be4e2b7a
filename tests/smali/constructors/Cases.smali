# What is known after a constructor that is not inlined.
# options: --inline none --disable lse,escape
.class public LCases;
.super Ljava/lang/Object;

.field static a:I

# The argument passes through two constructors. The other field keeps its zero, and the static its value.
# expect: loads<=0
.method public static chained(I)I
    .locals 3
    sput p0, LCases;->a:I
    int-to-short v1, p0
    new-instance v0, LRecord;
    invoke-direct {v0, v1}, LRecord;-><init>(S)V
    iget v1, v0, LRecord;->first:I
    iget v2, v0, LRecord;->second:I
    add-int/2addr v1, v2
    sget v2, LCases;->a:I
    add-int/2addr v1, v2
    return v1
.end method

# A computed field must be loaded, but the one beside it need not.
# expect: loads<=1 loads>=1
.method public static computedField(II)I
    .locals 3
    new-instance v0, LRecord;
    invoke-direct {v0, p0, p1}, LRecord;-><init>(II)V
    iget v1, v0, LRecord;->first:I
    iget v2, v0, LRecord;->second:I
    sub-int/2addr v1, v2
    return v1
.end method

# The constructor calls a method that changes a static. Its own field is still known.
# expect: field_loads<=0 static_loads>=1
.method public static otherEffects(I)I
    .locals 3
    sput p0, LCases;->a:I
    int-to-byte v1, p0
    new-instance v0, LRecord;
    invoke-direct {v0, v1}, LRecord;-><init>(B)V
    iget v1, v0, LRecord;->first:I
    sget v2, LCases;->a:I
    add-int/2addr v1, v2
    return v1
.end method

# The argument passes through a constructor that checks it, and one that copies it to another field.
# expect: field_loads<=0
.method public static checkedAndCopied(I)I
    .locals 3
    new-instance v0, LRecord;
    invoke-direct {v0, p0, p0, p0}, LRecord;-><init>(III)V
    iget v1, v0, LRecord;->first:I
    iget v2, v0, LRecord;->second:I
    add-int/2addr v1, v2
    return v1
.end method

# Not here: the constructor reaches its object through a field, and hands it to a method that changes it.
# expect: field_loads>=1
.method public static leakedThroughField(I)I
    .locals 2
    int-to-char v1, p0
    new-instance v0, LRecord;
    invoke-direct {v0, v1}, LRecord;-><init>(C)V
    iget v1, v0, LRecord;->first:I
    return v1
.end method

# Not here: only one path through the constructor stores.
# expect: field_loads>=1
.method public static storedOnOneArm(I)I
    .locals 2
    const/4 v1, 0
    if-eqz p0, :make
    const/4 v1, 1
    :make
    new-instance v0, LRecord;
    invoke-direct {v0, v1}, LRecord;-><init>(Z)V
    iget v1, v0, LRecord;->first:I
    return v1
.end method

.method static count()V
    .locals 0
    invoke-static {}, LCases;->bump()V
    return-void
.end method

# Adds 100 to a.
.method static bump()V
    .locals 1
    sget v0, LCases;->a:I
    add-int/lit8 v0, v0, 100
    sput v0, LCases;->a:I
    return-void
.end method
