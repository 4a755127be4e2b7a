<resources>
    <string name="era">current</string>
</resources>
