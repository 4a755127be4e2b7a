import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * Compiles many programs, each by itself, in one JVM. A line of input has a source file, an output folder and the
 * releases to try, separated by tabs. The folder gets a file "release" with the first that worked, or else "errors".
 */
public class CompileEach {
    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            String[] job = line.split("\t");
            compile(job[0], Files.createDirectories(Path.of(job[1])), job[2].split(","));
        }
    }

    private static void compile(String source, Path folder, String[] releases) throws Exception {
        var errors = new ByteArrayOutputStream();
        for (String release : releases) {
            errors.reset();
            int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors,
                "-nowarn", "-proc:none", "-encoding", "UTF-8", "--release", release, "-d", folder.toString(), source);
            if (status == 0) {
                Files.writeString(folder.resolve("release"), release);
                return;
            }
        }
        Files.write(folder.resolve("errors"), errors.toByteArray());
    }
}
