import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.resume
import kotlin.coroutines.startCoroutine
import kotlin.coroutines.suspendCoroutine

var labelsPrinted = 0
val waiting = ArrayDeque<Continuation<Int>>()

data class Parcel(val city: String, val grams: Int, val isFragile: Boolean) {
    var stamps = 1
    val kilograms: Double get() = grams / 1000.0
    val label: String by lazy { "$city ${++labelsPrinted}" }
}

class Post {
    fun route(parcel: Parcel, leg: Pair<String, Int>) = parcel.stamps + leg.first.length + leg.second

    suspend fun price(parcel: Parcel): Int = parcel.grams * suspendCoroutine<Int> { waiting.add(it) }
}

fun main() {
    val post = Post()
    for (grams in 100..5000 step 100) {
        val parcel = Parcel("Oslo", grams, true)
        val job = suspend { post.price(parcel) + post.route(parcel, "Bergen" to grams) }
        job.startCoroutine(Continuation(EmptyCoroutineContext) { println(it.getOrThrow()) })
    }
    val suspended = waiting.size
    waiting.forEach { it.resume(3) }
    println("$suspended coroutines resumed, $labelsPrinted lazy properties forced")
}
