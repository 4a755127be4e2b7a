/** A test damages its annotation. */
@Deprecated
public class Annotated {
    public static void main(String[] arguments) {
        System.out.println("running");
        try {
            Annotated.class.getAnnotations();
        } catch (Error error) {
            System.out.println(error.getClass().getName());
        }
    }
}
