import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Android's classes, which javac does not know. The expected output follows their documentation. */
public class AndroidClasses {
    static Object call(String type, String name, Class<?>[] parameters, Object... arguments) throws Exception {
        try {
            return Class.forName("android." + type).getMethod(name, parameters).invoke(null, arguments);
        } catch (InvocationTargetException e) {
            return e.getCause();
        }
    }

    static String encode(byte[] bytes, int flags) throws Exception {
        return (String) call("util.Base64", "encodeToString", new Class<?>[] {byte[].class, int.class}, bytes, flags);
    }

    static Object decode(String text, int flags) throws Exception {
        Object result = call("util.Base64", "decode", new Class<?>[] {String.class, int.class}, text, flags);
        return result instanceof byte[] bytes ? Arrays.toString(bytes) : result;
    }

    public static void main(String[] args) throws Exception {
        int noPadding = 1, noWrap = 2, crlf = 4, urlSafe = 8, agreeing = 0;
        for (int length = 1; length <= 120; length++) {
            byte[] bytes = new byte[length];
            for (int i = 0; i < length; i++) bytes[i] = (byte) (251 - 37 * i);
            String bare = encode(bytes, noPadding | noWrap | urlSafe);
            boolean agrees = encode(bytes, crlf).equals(Base64.getMimeEncoder().encodeToString(bytes) + "\r\n")
                    && bare.equals(Base64.getUrlEncoder().withoutPadding().encodeToString(bytes))
                    && decode(bare, urlSafe).equals(Arrays.toString(bytes))
                    && decode(encode(bytes, 0), 0).equals(Arrays.toString(bytes));
            if (agrees) agreeing++;
        }
        System.out.print(agreeing + " [" + encode(new byte[0], 0) + "] " + encode(new byte[] {1}, 0));
        for (String text : List.of(" A*Q==\n", "A", "AQ=", "AQ==A", "AQI==")) System.out.println(decode(text, 0));

        System.out.println(call("text.TextUtils", "isEmpty", new Class<?>[] {CharSequence.class}, (Object) null));
        System.out.println(call("text.TextUtils", "join", new Class<?>[] {CharSequence.class, Iterable.class}, "-", List.of(1, 2)));
        System.out.println(call("text.TextUtils", "equals", new Class<?>[] {CharSequence.class, CharSequence.class}, "a", new StringBuilder("a")));
        System.out.println((int) call("util.Log", "d", new Class<?>[] {String.class, String.class}, "tag", "to standard error") > 0);
        System.out.println(Class.forName("android.os.Build$VERSION").getField("SDK_INT").get(null));
    }
}
