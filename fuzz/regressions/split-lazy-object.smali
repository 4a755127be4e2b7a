# schedule: compile
# Splitting the test of whether a lazy box is real left the merge after it with no checkpoint.
.class public interface abstract LI;
.super Ljava/lang/Object;

.class public LA;
.super Ljava/lang/Object;
.source "Fuzz.java"
.implements LI;
.field public final fixed:I
.field public final inner:LA;
.field public f0:I
.field public f1:LA;
.field public f2:B
.field public f3:C
.field public f4:Z
.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public with(ILA;)LA;
.locals 13
    const/16 v5, 23
    move-object/from16 v6, p0
    move/from16 v4, p1
    move-object/from16 v7, p2
    const v8, 0
    mul-int/lit8 v10, v8, 3
    move v9, v10
    sget-object v11, LMain;->s1:LA;
    return-object v7
.end method
.class public LMain;
.super Ljava/lang/Object;
.source "Fuzz.java"
.field public static final ROOT:LA;
.field public static kept:Ljava/lang/Object;
.field public static s0:I
.field public static s1:LA;
.field public static s2:D
.field public static s3:J
.field public static s4:F
.field public static final ARRAY0:[I
.method public static run1(II)J
.locals 23
    const/16 v5, 39
    move/from16 v4, p0
    move/from16 v6, p1
    const v8, -277
    xor-int v8, v6, v8
    move v7, v8
    const v10, 32768
    xor-int v10, v6, v10
    move v9, v10
    new-instance v11, LA;
    invoke-direct {v11}, LA;-><init>()V
    const v15, -1045299200
    const v14, 258
    mul-int v14, v9, v14
    int-to-float v0, v14
    move/from16 v16, v0
    const-wide v17, 4294967297L
    const v13, 511
    and-int v13, v5, v13
    invoke-static {v13}, Ljava/lang/Integer;->valueOf(I)Ljava/lang/Integer;
    move-result-object v19
    const/16 v20, 0
    const v8, 0
    if-le v7, v8, :l2
    new-instance v8, LA;
    invoke-direct {v8, v9, v11}, LA;-><init>(ILA;)V
    :l2
    iget-byte v13, v11, LA;->f2:B
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v13
    invoke-virtual/range {v19 .. v19}, Ljava/lang/Integer;->intValue()I
    move-result v10
    mul-int/lit8 v5, v5, 31
    int-to-long v0, v5
    move-wide/from16 v21, v0
    return-wide v21
.end method
