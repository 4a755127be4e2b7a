# schedule: compile,recompiles=1,validate
.class public LMain;
.super Ljava/lang/Object;
.method public static run0(II)J
.locals 49
    move/from16 v6, p1
    add-int/lit8 v24, v6, -6
    move/from16 v0, v24
    int-to-double v0, v0
    move-wide/from16 v22, v0
    const v39, 256
    const v17, 3
    move/from16 v0, v17
    new-array v0, v0, [D
    move-object/from16 v20, v0
    and-int/lit8 v12, v6, 1
    const-wide v37, 4630509657494913024L
    aput-wide v37, v20, v12
    const v19, 2
    move/from16 v0, v19
    new-array v12, v0, [D
    and-int/lit8 v13, v39, 1
    aput-wide v22, v12, v13
    and-int/lit8 v24, v6, 1
    aget-wide v37, v12, v24
    move-wide/from16 v33, v37
    invoke-static/range {v22 .. v23}, Ljava/lang/Double;->doubleToLongBits(D)J
    move-result-wide v37
    invoke-static/range {v33 .. v34}, Ljava/lang/Double;->doubleToLongBits(D)J
    return-wide v37
.end method
