import java.io.BufferedReader;
import java.io.FileReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Times J48's build on an ARFF file whose last column is the class. Prints seconds, leaves and training error. */
public class J48Timer {
    public static void main(String[] arguments) throws Exception {
        Instances table = new Instances(new BufferedReader(new FileReader(arguments[0])));
        table.setClassIndex(table.numAttributes() - 1);
        new J48().buildClassifier(new Instances(table, 0, 5000)); // lets Java compile it

        J48 tree = new J48();
        double least = Double.POSITIVE_INFINITY, total = 0;
        for (int run = 0; run < 5 && total < 10; run++) {
            long start = System.nanoTime();
            tree.buildClassifier(table);
            double seconds = (System.nanoTime() - start) / 1e9;
            least = Math.min(least, seconds);
            total += seconds;
        }

        double mistakes = 0;
        for (int row = 0; row < table.numInstances(); row++) {
            if (tree.classifyInstance(table.instance(row)) != table.instance(row).classValue()) mistakes++;
        }
        System.out.println(least + " " + tree.measureNumLeaves() + " " + mistakes / table.numInstances());
    }
}
