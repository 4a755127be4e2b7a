# A failed check needs no exception if its handler never looks at it.
# options: --checks throw --inline none
.class public LCases;
.super Ljava/lang/Object;

# ir-not: fail
.method public static ignored(I)I
    .locals 2
    const v0, 12
    :try
    div-int/2addr v0, p0
    :end
    return v0
    :caught
    move-exception v1
    return v0
    .catch Ljava/lang/ArithmeticException; {:try .. :end} :caught
.end method

# A handler for a superclass serves too.
# ir-not: fail
.method public static bySuperclass(I)I
    .locals 2
    const v0, 12
    :try
    div-int/2addr v0, p0
    :end
    return v0
    :caught
    const v0, -1
    return v0
    .catch Ljava/lang/RuntimeException; {:try .. :end} :caught
.end method

# ir: fail
.method public static read(I)I
    .locals 2
    const v0, 12
    :try
    div-int/2addr v0, p0
    :end
    return v0
    :caught
    move-exception v1
    instance-of v0, v1, Ljava/lang/ArithmeticException;
    return v0
    .catch Ljava/lang/ArithmeticException; {:try .. :end} :caught
.end method

# The handler that catches it is not the first.
# ir: fail
.method public static readBySecond(I)I
    .locals 2
    const v0, 12
    :try
    div-int/2addr v0, p0
    :end
    return v0
    :caught
    return p0
    :second
    move-exception v1
    instance-of v0, v1, Ljava/lang/Exception;
    return v0
    .catch Ljava/lang/NullPointerException; {:try .. :end} :caught
    .catchall {:try .. :end} :second
.end method

# A failed cast always reaches the runtime, which may have a gap to report.
# ir: fail
.method public static cast(Ljava/lang/Object;)Ljava/lang/Object;
    .locals 0
    :try
    check-cast p0, Ljava/lang/String;
    :end
    return-object p0
    :caught
    const p0, 0
    return-object p0
    .catch Ljava/lang/ClassCastException; {:try .. :end} :caught
.end method
