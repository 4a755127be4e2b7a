import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Regular expressions. */
public class Patterns {
    public static void main(String[] args) {
        Matcher mail = Pattern.compile("(?<user>[\\w.]+)@(\\w+)\\.example").matcher("a.b@one.example, c@two.example");
        while (mail.find()) System.out.println(mail.group("user") + " " + mail.group(2) + " " + mail.start());
        System.out.println(mail.replaceAll(match -> match.group(2).toUpperCase()));
        System.out.println("camelCaseName".replaceAll("(?<=\\p{Lower})(\\p{Upper})", "_$1"));
        System.out.println(Arrays.toString("a1b22c333".split("\\d+")));
        System.out.println(Pattern.matches("(?iu)\u00c9T\u00c9", "\u00e9t\u00e9") + " " + "\u03b1".matches("\\p{IsGreek}"));
        System.out.println("\ud83d\ude00".matches(".") + " " + "abab".matches("(ab)\\1") + " " + "\u0416".matches("\\p{L}"));
        System.out.println(Pattern.compile(",\\s*").splitAsStream("x, y,z").toList());
        try {
            Pattern.compile("a(b");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getDescription() + " " + e.getIndex());
        }
    }
}
