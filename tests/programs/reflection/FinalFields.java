import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** A final field that reflection writes, in code that was compiled before the first such write. */
public class FinalFields {
    static class Setting {
        final int value;

        Setting(int value) { this.value = value; }
    }

    static final class Default extends Setting {
        Default(int value) { super(value); }
    }

    public static int ofNew(Field field, Setting old, int value) throws IllegalAccessException {
        Setting setting = new Default(-1);
        field.setInt(field.getDeclaringClass() == Setting.class ? setting : new Decoy(), value);
        return setting.value;
    }

    public static int ofMerged(Field field, Setting old, int value) throws IllegalAccessException {
        Setting setting = value % 4 == 0 ? old : new Setting(value);
        field.setInt(field.getDeclaringClass() == Setting.class ? old : new Decoy(), value);
        return setting.value;
    }

    static final class Decoy {
        int value;
    }

    /** Each call is one of its own, whatever the compiler inlines. */
    static int countRight(String name, Field field) throws ReflectiveOperationException {
        Method method = FinalFields.class.getMethod(name, Field.class, Setting.class, int.class);
        int right = 0;
        for (int value = 1; value <= 3000; value++) {
            if ((int) method.invoke(null, field, new Setting(-1), value) == value) right++;
        }
        return right;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field decoy = Decoy.class.getDeclaredField("value"), real = Setting.class.getDeclaredField("value");
        real.setAccessible(true);
        System.out.println(countRight("ofNew", decoy) + " " + countRight("ofMerged", decoy));
        real.setInt(new Setting(0), 1);
        System.out.println(countRight("ofNew", real) + " " + countRight("ofMerged", real));
    }
}
