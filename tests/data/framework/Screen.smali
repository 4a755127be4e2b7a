# A class whose superclass only a device, or --framework, has.
.class public LScreen;
.super Landroid/view/View;

.method public static find()Ljava/lang/String;
    .registers 1
    const-string v0, "Screen"
    invoke-static {v0}, Ljava/lang/Class;->forName(Ljava/lang/String;)Ljava/lang/Class;
    move-result-object v0
    invoke-virtual {v0}, Ljava/lang/Class;->getName()Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

.method public static isContext()Z
    .registers 2
    const-class v0, Landroid/content/Context;
    const-class v1, LScreen;
    invoke-virtual {v0, v1}, Ljava/lang/Class;->isAssignableFrom(Ljava/lang/Class;)Z
    move-result v0
    return v0
.end method

.method public static inherited()I
    .registers 1
    invoke-static {}, LScreen;->generateViewId()I
    move-result v0
    return v0
.end method
