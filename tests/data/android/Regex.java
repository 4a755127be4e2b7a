import java.io.*;
import java.util.*;
import java.util.regex.*;

/** Prints where a pattern matches a text, for each line of input. The expected output is that of ICU 72. */
public class Regex {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; ) {
            String[] parts = line.split("\t", -1);
            String text = parts[1].replace('⏎', '\n').replace('␌', '\f');
            System.out.println(parts[0] + " ->" + matches(parts[0], text));
        }
    }

    static String matches(String pattern, String text) {
        try {
            StringBuilder found = new StringBuilder();
            for (Matcher it = Pattern.compile(pattern).matcher(text); it.find(); ) {
                found.append(" " + it.start() + "-" + it.end());
            }
            return found.toString();
        } catch (PatternSyntaxException wrong) {
            return wrong.getPattern().equals(pattern) ? " error" : " error in " + wrong.getPattern();
        }
    }
}
