<resources>
    <string name="era">future</string>
</resources>
