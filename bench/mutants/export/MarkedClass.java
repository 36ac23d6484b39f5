import java.util.*;
import org.objectweb.asm.*;
import org.objectweb.asm.tree.*;
import org.pitest.mutationtest.engine.*;

/** A class, original or mutated, that gets calls to Reach just before the instructions that PIT mutates. */
final class MarkedClass {
    private final ClassNode original;
    private final ClassNode marked;
    /** As they were before any marker, so that positions stay valid. */
    private final Map<MethodNode, List<AbstractInsnNode>> instructions = new HashMap<>();

    MarkedClass(byte[] original, byte[] toMark) {
        this.original = parse(original);
        this.marked = parse(toMark);
    }

    void mark(MutationDetails site, String methodOfReach, String argument) {
        MethodNode method = methodOf(site, marked);
        InsnList marker = new InsnList();
        marker.add(new LdcInsnNode(argument));
        marker.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "Reach", methodOfReach, "(Ljava/lang/String;)V"));
        List<AbstractInsnNode> unmarked = instructions.computeIfAbsent(method, MarkedClass::realInstructions);
        method.instructions.insertBefore(unmarked.get(position(site)), marker);
    }

    byte[] bytes() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        marked.accept(writer);
        return writer.toByteArray();
    }

    /** PIT's index counts labels and frames too, which a mutant may have in other places. */
    private int position(MutationDetails site) {
        MethodNode method = methodOf(site, original);
        int position = realInstructions(method).indexOf(method.instructions.get(site.getInstructionIndex()));
        if (position < 0) {
            throw new IllegalStateException("no instruction is at " + site);
        }
        return position;
    }

    private static List<AbstractInsnNode> realInstructions(MethodNode method) {
        return Arrays.stream(method.instructions.toArray()).filter(node -> node.getOpcode() >= 0).toList();
    }

    private static MethodNode methodOf(MutationDetails site, ClassNode type) {
        Location location = site.getId().getLocation();
        return type.methods.stream()
                .filter(method -> method.name.equals(location.getMethodName()))
                .filter(method -> method.desc.equals(location.getMethodDesc()))
                .findFirst()
                .orElseThrow();
    }

    private static ClassNode parse(byte[] bytes) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, ClassReader.EXPAND_FRAMES);
        return type;
    }
}
