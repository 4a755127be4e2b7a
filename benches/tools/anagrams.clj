;; Groups made-up words by their letters, and prints the largest groups.
(defn word [n]
  (apply str (map #(char (+ 97 (mod (quot (* n 7919) %) 13))) [1 13 169 2197 28561])))

(->> (map word (range 60000))
     (group-by (comp (partial apply str) sort))
     (map (fn [[letters words]] [(- (count (set words))) letters]))
     sort
     (take 3)
     println)
