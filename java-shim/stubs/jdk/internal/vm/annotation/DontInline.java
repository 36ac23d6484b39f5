package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** HotSpot obeys this annotation in classes of the boot loader. This declaration is never loaded. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
