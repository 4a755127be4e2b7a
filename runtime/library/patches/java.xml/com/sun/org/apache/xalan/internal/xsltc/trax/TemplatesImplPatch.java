package com.sun.org.apache.xalan.internal.xsltc.trax;

import java.lang.module.ModuleDescriptor;

/** A compiled stylesheet is in its loader's unnamed module. */
final class TemplatesImplPatch {
    private Module createModule(ModuleDescriptor descriptor, ClassLoader loader) { return loader.getUnnamedModule(); }
}
