.class public LVectors;
.super Ljava/lang/Object;
# fields

.method static constructor <clinit>()V
.locals 5
const v4, 1
# fills
return-void
.end method

.method static next(I)I
.locals 1
const v0, 1664525
mul-int/2addr p0, v0
const v0, 1013904223
add-int/2addr p0, v0
return p0
.end method

# The number itself, or now and then one near a power of two.
.method static edgy(I)I
.locals 2
ushr-int/lit8 v0, p0, 29
if-eqz v0, :edge
ushr-int/lit8 v0, p0, 13
xor-int/2addr p0, v0
return p0
:edge
const v0, -1
shr-int/lit8 v1, p0, 20
or-int/lit8 v1, v1, 7
shl-int/2addr v0, v1
shr-int/lit8 v1, p0, 12
and-int/lit8 v1, v1, 1
sub-int/2addr v0, v1
return v0
.end method

# A double of any size and sign; now and then a zero of either sign, an infinity or a NaN.
.method static spread(I)D
.locals 5
int-to-double v0, p0
and-int/lit8 v4, p0, 63
const-wide v2, 0.0
if-eqz v4, :divide
add-int/lit8 v4, v4, -1
if-eqz v4, :multiply
add-int/lit8 v4, v4, -1
if-eqz v4, :undefined
shl-int v4, p0, v4
int-to-double v2, v4
and-int/lit8 v4, p0, 64
if-nez v4, :divide
:multiply
mul-double/2addr v0, v2
return-wide v0
:undefined
move-wide v0, v2
:divide
div-double/2addr v0, v2
return-wide v0
.end method
