.class public LT;
.super Ljava/lang/Object;
.method public static f()Ljava/lang/String;
.registers 1
:try
sget v0, La/Gone;->x:I
:end
const/4 v0, 0
return-object v0
:caught
move-exception v0
invoke-virtual {v0}, Ljava/lang/Throwable;->getMessage()Ljava/lang/String;
move-result-object v0
return-object v0
.catch Ljava/lang/NoClassDefFoundError; {:try .. :end} :caught
.end method
