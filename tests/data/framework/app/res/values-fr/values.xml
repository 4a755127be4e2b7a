<resources>
    <string name="title">Carnet</string>
</resources>
