"""The JVM, and what is built for it."""

from ..environments import Build, Copying, Environment, Toolchain


class JavaToolchain(Toolchain):
    locations = ("JAVA_HOME",)


class JavaCopying(Copying):
    builds = (Build((".java", ".kt", ".scala"), (".class",)),)


class JavaEnvironment(Environment):
    import_variables = ("CLASSPATH",)

    toolchain = JavaToolchain()
    copying = JavaCopying()
