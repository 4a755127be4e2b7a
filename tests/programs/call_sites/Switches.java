/** Pattern switches. */
public class Switches {
    sealed interface Token permits Sign, Word, Pair {}

    enum Sign implements Token { PLUS, MINUS { } }

    record Word(String text) implements Token {}

    record Pair(Token left, Token right) implements Token {}

    static String token(Token token) {
        return switch (token) {
            case Sign.MINUS -> "minus";
            case Sign sign -> "sign " + sign;
            case Word(String text) when text.isEmpty() -> "empty";
            case Word word -> word.text();
            case Pair(Word left, Word right) -> "words";
            case Pair(var left, var right) -> token(left) + "," + token(right);
            case null -> "null";
        };
    }

    static int constants(Sign sign, String text, Integer number, Character letter) {
        return switch (sign) { case PLUS -> 1000; case Sign other when text == null -> 2000; case Sign other -> 3000; }
                + switch (text) { case null -> 100; case "a" -> 200; case String other -> 300; }
                + switch (number) { case 1 -> 10; case Integer big when big > 5 -> 20; default -> 30; }
                + switch (letter) { case 'x' -> 1; case Character other -> 2; };
    }

    public static void main(String[] args) {
        Word word = new Word("w");
        for (Token token : new Token[] {Sign.PLUS, Sign.MINUS, new Word(""), word, new Pair(word, word), new Pair(null, word)}) {
            System.out.println(token(token));
        }
        System.out.println(constants(Sign.PLUS, "a", 1, 'x') + " " + constants(Sign.MINUS, null, 9, 'y') + " " + constants(Sign.MINUS, "b", 2, 'x'));
    }
}
