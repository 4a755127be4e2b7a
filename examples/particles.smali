# Moves a particle twenty million steps. The source allocates a vector in each step; the JIT allocates none.
#
#     dexlift run examples/particles.smali --stats /dev/stderr
#     dexlift compile examples/particles.smali --method Particles.walk --emit asm

.class public LParticles;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 3
    const v0, 20000000
    invoke-static {v0}, LParticles;->walk(I)I
    move-result v0
    sget-object v1, Ljava/lang/System;->out:Ljava/io/PrintStream;
    const-string v2, "The particle ends at distance "
    invoke-virtual {v1, v2}, Ljava/io/PrintStream;->print(Ljava/lang/String;)V
    invoke-virtual {v1, v0}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method

# Vector at = new Vector(0, 0);
# for (; steps > 0; steps--) at = at.plus(new Vector(steps % 3, steps % 5));
# return at.x + at.y;
.method static walk(I)I
    .locals 4
    const/4 v1, 0
    new-instance v0, LVector;
    invoke-direct {v0, v1, v1}, LVector;-><init>(II)V
    :next
    if-lez p0, :done
    rem-int/lit8 v2, p0, 3
    rem-int/lit8 v3, p0, 5
    new-instance v1, LVector;
    invoke-direct {v1, v2, v3}, LVector;-><init>(II)V
    invoke-virtual {v0, v1}, LVector;->plus(LVector;)LVector;
    move-result-object v0
    add-int/lit8 p0, p0, -1
    goto :next
    :done
    iget v1, v0, LVector;->x:I
    iget v2, v0, LVector;->y:I
    add-int/2addr v1, v2
    return v1
.end method

.class final LVector;
.super Ljava/lang/Object;

.field final x:I
.field final y:I

.method constructor <init>(II)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LVector;->x:I
    iput p2, p0, LVector;->y:I
    return-void
.end method

.method plus(LVector;)LVector;
    .locals 3
    iget v0, p0, LVector;->x:I
    iget v2, p1, LVector;->x:I
    add-int/2addr v0, v2
    iget v1, p0, LVector;->y:I
    iget v2, p1, LVector;->y:I
    add-int/2addr v1, v2
    new-instance v2, LVector;
    invoke-direct {v2, v0, v1}, LVector;-><init>(II)V
    return-object v2
.end method
