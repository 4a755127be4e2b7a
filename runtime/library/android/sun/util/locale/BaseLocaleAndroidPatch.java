package sun.util.locale;

final class BaseLocaleAndroidPatch {
    /** Hebrew, Indonesian and Yiddish keep their obsolete codes. */
    public static String convertOldISOCodes(String language) {
        return switch (language) {
            case "he" -> "iw";
            case "id" -> "in";
            case "yi" -> "ji";
            default -> language;
        };
    }
}
