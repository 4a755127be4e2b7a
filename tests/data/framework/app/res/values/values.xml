<resources>
    <string name="title">Notes</string>
    <string name="version">3.1</string>
    <string name="alias">@string/title</string>
    <string name="greeting">Hello, %1$s ☃</string>
    <string name="era">old</string>
    <string name="shape">tall</string>
    <integer name="limit">12</integer>
    <color name="sky">#336699</color>
    <string-array name="planets"><item>Mars</item><item>@string/title</item></string-array>
</resources>
